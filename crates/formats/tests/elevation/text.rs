//! ESRI grids, lists of points, and the tables that are neither.

use cuesta_formats::{Heightmap, HeightmapOptions};

use crate::{HEIGHT, WIDTH, assert_refused, assert_spacing, known, land, read};

fn grid(header: &str) -> String {
    let heights: Vec<_> = land().iter().map(f32::to_string).collect();
    format!("ncols {WIDTH}\nnrows {HEIGHT}\n{header}\n{}", heights.join(" "))
}

#[test]
fn a_grid_is_in_metres_unless_it_can_only_be_in_degrees() {
    for (header, spacing) in [
        ("xllcorner 500000 yllcorner 5199520 cellsize 30", [30.0; 2]),
        ("xllcenter 0 yllcenter 0 dx 2 dy 3", [2.0, 3.0]),
        ("xllcorner 0 yllcorner 0 cellsize 1", [1.0; 2]),
        ("xllcorner 0 yllcorner 0 cellsize 0,5", [0.5; 2]),
        ("xllcorner 2600000 yllcorner 1200000 cellsize 0.002", [0.002; 2]),
        ("xllcorner -72 yllcorner 60 cellsize 0.000833333333", [46.5, 92.84]),
        ("xllcorner 10 yllcorner -0.8 cellsize 0.1", [11_132.0, 11_057.0]),
    ] {
        for extension in ["asc", "dem", "txt"] {
            let map = read(grid(header), extension).unwrap();
            assert_spacing(&map, spacing);
            assert_eq!(map.values(), land());
        }
    }
    for header in ["", "cellsize 0", "cellsize -4", "cellsize NA"] {
        assert_eq!(read(grid(header), "asc").unwrap().spacing(), None);
    }
}

#[test]
fn the_prj_file_beside_a_grid_gives_its_units() {
    let degrees = r#"GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]]"#;
    let feet = format!(r#"PROJCS["State Plane",{degrees},UNIT["Foot_US",0.3048006096012192]]"#);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.asc");
    std::fs::write(&path, grid("xllcorner 0 yllcorner -8 cellsize 1")).unwrap();
    for (projection, spacing, unit) in [
        (degrees, [111_320.0, 110_574.0], 1.0),
        (&feet, [0.3048; 2], 0.3048),
        (&format!(r#"{feet},VERTCS["NAVD_1988",UNIT["Meter",1.0]]"#), [0.3048; 2], 1.0),
        ("Projection UTM\r\nZunits FEET\r\nUnits METERS\r\n", [1.0; 2], 0.3048),
    ] {
        std::fs::write(path.with_extension("prj"), projection).unwrap();
        let map = Heightmap::open(&path, HeightmapOptions::default()).unwrap();
        assert_spacing(&map, spacing);
        assert!((map.metres_per_unit() - unit).abs() < 1e-5, "{projection}");
    }
}

/// A line for each sample, from its steps east and north and its height.
fn points(line: impl Fn(f64, f64, f32) -> String) -> Vec<String> {
    let point = |(at, height): (usize, f32)| {
        line((at % WIDTH) as f64, (HEIGHT - 1 - at / WIDTH) as f64, height)
    };
    land().into_iter().enumerate().map(point).collect()
}

#[test]
fn a_list_of_points_in_any_order_and_spelling_is_the_same_map() {
    let second = 1.0 / 3600.0;
    let fine =
        points(|x, y, h| format!("{} {} {h}", 2_600_000.125 + x / 4.0, 5_200_000.125 + y / 4.0));
    let degrees = |x: f64, y: f64| (110.0 + x * second, 60.0 + y * second);
    let lon_lat = points(|x, y, h| format!("{:.6},{:.6},{h}", degrees(x, y).0, degrees(x, y).1));
    let lat_lon = points(|x, y, h| format!("{:.6}\t{:.6}\t{h}", degrees(x, y).1, degrees(x, y).0));
    let local = points(|x, y, h| format!("{},{},{h}", 10.0 * x, 20.0 * y));
    let mut rng = fastrand::Rng::with_seed(1);
    for (header, mut lines, spacing) in [
        ("", fine, [0.25; 2]),
        ("", lon_lat.clone(), [15.5, 30.948]),
        ("X,Y,Z", lon_lat, [15.5, 30.948]),
        ("", lat_lon.clone(), [15.5, 30.948]),
        ("Latitude\tLongitude\tElevation", lat_lon, [15.5, 30.948]),
        ("# a survey\nE,N,H", local.clone(), [10.0, 20.0]),
        ("Easting (ft),Northing (ft),Height", local, [3.048, 6.096]),
        ("", points(|x, y, h| format!("{x},5;{y},5;{h},0")), [1.0; 2]),
        ("N,E,Z", points(|x, y, h| format!("{},{x},{h}", 2.0 * y)), [1.0, 2.0]),
        ("x,y,z,class", points(|x, y, h| format!("{x},{y},{h},ground")), [1.0; 2]),
        ("pointid,grid_code,POINT_X,POINT_Y", points(|x, y, h| format!("7,{h},{x},{y}")), [1.0; 2]),
        (",z,y,x", points(|x, y, h| format!("7,{h},{y},{x}")), [1.0; 2]),
    ] {
        for extension in ["xyz", "csv", "txt"] {
            let map = read(format!("{header}\n{}\n", lines.join("\r\n")), extension).unwrap();
            assert_eq!((map.size(), map.values()), ([WIDTH, HEIGHT], &*land()), "{}", lines[0]);
            assert_spacing(&map, spacing);
            rng.shuffle(&mut lines);
        }
    }
}

#[test]
fn points_that_are_left_out_have_no_data_and_a_long_list_is_no_tall_table() {
    let is_kept = |at: usize| at % WIDTH != 7 && !at.is_multiple_of(5);
    let lines = points(|x, y, h| format!("{x} {y} {h}\n")).into_iter().enumerate();
    let text: String = lines.filter(|&(at, _)| is_kept(at)).map(|(_, line)| line).collect();
    let expected: Vec<_> =
        land().into_iter().enumerate().map(|(at, h)| is_kept(at).then_some(h)).collect();
    for extension in ["xyz", "txt"] {
        assert_eq!(known(read(&text, extension).unwrap().values()), expected);
    }
    let long: String = (0..40_000).map(|at| format!("{} {} 5\n", at / 200, at % 200)).collect();
    assert_eq!(read(long, "txt").unwrap().size(), [200, 200]);
}

#[test]
fn other_three_columns_stay_a_table_unless_they_are_called_points() {
    for text in [
        "5,6,7\n5,8,9\n6,6,7",
        "5,6,7\n5,7,9\n5,8,7\n5,9,7",
        "5,6,7\n6,6,8\n5,7,9\n5,7,9",
        "5,6,7\n16,6,8\n21,6,8\n5,7,9\n16,7,9\n21,7,9",
    ] {
        let table = read(text, "csv").unwrap();
        assert_eq!((table.size(), table.spacing()), ([3, text.lines().count()], None));
    }
    let square = "5,6,1\n6,6,2\n5,7,3\n6,7,4";
    assert_eq!(read(square, "csv").unwrap().values(), [3.0, 4.0, 1.0, 2.0]);
    let mut options = HeightmapOptions::default();
    options.index_column = Some(false);
    assert_eq!(Heightmap::from_bytes(square.as_bytes(), "csv", options).unwrap().size(), [3, 4]);

    assert!(read(square, "csv").unwrap().notes()[0].contains("x, y and height"));
    let rounded =
        points(|x, y, h| format!("{:.4} {:.4} {h}\n", x / 1200.0 - 71.75, y / 1200.0 + 44.5));
    let map = read(rounded.concat(), "xyz").unwrap();
    assert!(map.values() == land() && map.notes()[0].contains("lat,lon,z"));

    assert_refused(read("x,y\n0,0\n1,0", "csv"), "no column is named z");
    assert_refused(read("0 0 1\n1 0 1\n2.6 0 1\n0 1 1", "xyz"), "even grid");
    assert_refused(read(format!("{square}\n5,6,9"), "xyz"), "two of them are at 5, 6");
    assert_refused(read("0 0 1\n1 1 1\n9000 9000 1", "xyz"), "too few");
    assert_refused(read("0 0 1\n1 x 1", "xyz"), "line 2: column 2");
}

#[test]
fn a_comma_and_a_tab_are_one_separator() {
    for text in ["5.5,\t6,\n7,\t8.5,\n", "5.5\t,6\n7\t,8.5", "5,5\t6\n7\t8,5"] {
        assert_eq!(read(text, "txt").unwrap().values(), [5.5, 6.0, 7.0, 8.5], "{text:?}");
    }
}
