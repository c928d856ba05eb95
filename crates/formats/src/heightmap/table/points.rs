//! Lists of x, y and height, whose points lie on a regular grid.

use super::{
    axis::Axis,
    rows::{check_line_length, is_mostly_words, length_without_empty_end, not_a_number},
    split::{Splitter, filled_lines},
};
use crate::{
    Heightmap, HeightmapError,
    heightmap::{
        cell_parser::CellParser,
        check_size,
        spacing::{Coordinates, Placement, Units, unit_named},
    },
};

/// A list that is known to be one must have a point for one in this many samples of its grid.
const MAX_SAMPLES_PER_POINT: u64 = 64;
/// Three bare columns with fewer rows than this are a list only if they leave no gap in their grid.
const MIN_POINTS_WITH_GAPS: usize = 12;

const EASTINGS: [&str; 4] = ["x", "e", "east", "easting"];
const NORTHINGS: [&str; 4] = ["y", "n", "north", "northing"];
const LONGITUDES: [&str; 4] = ["lon", "long", "lng", "longitude"];
const LATITUDES: [&str; 2] = ["lat", "latitude"];
const HEIGHTS: [&str; 8] = ["z", "h", "height", "elev", "elevation", "alt", "altitude", "value"];
const INDICES: [&str; 6] = ["", "id", "index", "fid", "pointid", "objectid"];
/// A table with more columns may have them named by the alphabet.
const MAX_COLUMNS: usize = 12;

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
    height: f32,
}

/// Which columns hold what, and what their names say of units.
struct Columns {
    /// Of x, y and height.
    places: [usize; 3],
    count: usize,
    are_named: bool,
    units: Units,
}

/// The map that a text lists, or `None` if the text is not a list of points. If `is_list`, or if the
/// columns are named as coordinates, what is not a regular grid is an error.
pub(super) fn read(
    text: &str,
    is_list: bool,
    units: Units,
) -> Result<Option<Heightmap>, HeightmapError> {
    let mut splitter = Splitter::for_table(text);
    let (columns, first_line) = read_header(text, &mut splitter)?;
    let is_list = is_list || columns.are_named;
    let units = Units {
        coordinates: units.coordinates.or(columns.units.coordinates),
        height: columns.units.height.or(units.height),
    };
    let map = read_points(text, first_line, &columns, &mut splitter).and_then(|mut points| {
        if !columns.are_named && starts_with_latitude(&points) {
            points.iter_mut().for_each(|point| (point.x, point.y) = (point.y, point.x));
        }
        let map = to_map(&points, is_list, units)?;
        Ok(if !is_list && points.len() < MIN_POINTS_WITH_GAPS {
            map.noting("its three columns form a grid, so they are read as x, y and height")
        } else if !columns.are_named && could_be_either_way(&points, &map) {
            map.noting(
                "its columns are taken as lon,lat,z; a header such as lat,lon,z changes that",
            )
        } else {
            map
        })
    });
    if is_list { map.map(Some) } else { Ok(map.ok()) }
}

/// Whether a list is in degrees, and its first column could as well be latitude.
fn could_be_either_way(points: &[Point], map: &Heightmap) -> bool {
    let span = points.iter().map(|point| (point.y - points[0].y).abs()).fold(0.0, f64::max);
    let is_in_degrees =
        map.spacing().is_some_and(|[_, along_z]| along_z * map.size()[1] as f64 > 1e4 * span);
    is_in_degrees && points.iter().all(|point| point.x.abs() <= 90.0)
}

/// The columns, by the last row of words, and the line on which the numbers start.
fn read_header(text: &str, splitter: &mut Splitter) -> Result<(Columns, u64), HeightmapError> {
    let mut columns = None;
    let mut first_line = u64::MAX;
    for (line, text) in filled_lines(text) {
        check_line_length(line, text)?;
        let cells = splitter.split(text);
        let numbers: Vec<_> =
            cells.iter().map(|cell| CellParser::default().parse(cell, line)).collect();
        if !is_mostly_words(&cells, &numbers) {
            first_line = line;
            break;
        }
        columns = Columns::named(&cells[..length_without_empty_end(&cells)])?.or(columns);
    }
    let bare = Columns { places: [0, 1, 2], count: 3, are_named: false, units: Units::default() };
    Ok((columns.unwrap_or(bare), first_line))
}

/// The words of a column's name, such as `Easting (ft)` or ArcGIS's `POINT_X`, in lower case.
fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).skip_while(|word| word == "point").collect()
}

impl Columns {
    /// `None` unless two of the names are coordinates.
    fn named(names: &[&str]) -> Result<Option<Self>, HeightmapError> {
        if names.len() > MAX_COLUMNS {
            return Ok(None);
        }
        let names: Vec<_> = names.iter().map(|name| words(name)).collect();
        let is = |column: usize, known: &[&str]| {
            known.contains(&names[column].first().map_or("", String::as_str))
        };
        let find = |known: &[&str]| (0..names.len()).find(|&column| is(column, known));
        let angles = find(&LONGITUDES).zip(find(&LATITUDES));
        let Some((x, y)) = angles.or(find(&EASTINGS).zip(find(&NORTHINGS))) else {
            return Ok(None);
        };
        let others = (0..names.len()).filter(|&at| at != x && at != y);
        let height =
            match *others.filter(|&at| names.len() == 3 || !is(at, &INDICES)).collect::<Vec<_>>() {
                [only] => Some(only),
                _ => find(&HEIGHTS),
            };
        let problem = "it lists points, but no column is named z, height or elevation";
        let height = height.ok_or_else(|| HeightmapError::Unsupported(problem.to_owned()))?;

        let unit = |column: usize| unit_named(&names[column].get(1..)?.concat());
        let coordinates = match angles {
            Some(_) => Some(Coordinates::DEGREES),
            None => unit(x).map(Coordinates::Lengths),
        };
        let units = Units { coordinates, height: unit(height) };
        Ok(Some(Self { places: [x, y, height], count: names.len(), are_named: true, units }))
    }
}

fn read_points(
    text: &str,
    first_line: u64,
    columns: &Columns,
    splitter: &mut Splitter,
) -> Result<Vec<Point>, HeightmapError> {
    let mut parser = CellParser::default();
    let mut points = Vec::new();
    for (line, text) in filled_lines(text).skip_while(|&(line, _)| line < first_line) {
        check_line_length(line, text)?;
        let cells = splitter.split(text);
        let length = length_without_empty_end(&cells);
        if length > columns.count || columns.places.iter().any(|&place| place >= cells.len()) {
            let problem = format!("the row has {length} values, but a point has {}", columns.count);
            return Err(HeightmapError::Line { line, problem });
        }
        let mut number = |column: usize, may_be_missing: bool| {
            let value = parser.parse_precisely(cells[column], line);
            let value = value.filter(|value| may_be_missing || !value.is_nan());
            value.ok_or_else(|| not_a_number(line, column, cells[column]))
        };
        let [x, y, height] = columns.places;
        let height = number(height, true)? as f32;
        points.push(Point { x: number(x, false)?, y: number(y, false)?, height });
    }
    parser.finish()?;
    Ok(points)
}

/// Whether the second column can only be longitude: it is past 90, and its points are far less than
/// a unit apart.
fn starts_with_latitude(points: &[Point]) -> bool {
    let fits = |point: &Point| point.x.abs() <= 90.0 && (90.0..=180.0).contains(&point.y.abs());
    points.iter().all(fits)
        && Axis::through(points.iter().map(|point| point.y)).is_some_and(|axis| axis.step < 0.005)
}

fn not_a_grid(why: &str) -> HeightmapError {
    HeightmapError::Unsupported(format!(
        "it lists points, but {why}; make a regular grid of them first, as `gdal_grid` does"
    ))
}

fn to_map(points: &[Point], is_list: bool, units: Units) -> Result<Heightmap, HeightmapError> {
    let x = Axis::through(points.iter().map(|point| point.x));
    let y = Axis::through(points.iter().map(|point| point.y));
    let (x, y) = x.zip(y).ok_or_else(|| not_a_grid("not on an even grid of at least 2×2"))?;
    let samples = x.lines.saturating_mul(y.lines);
    let count = points.len() as u64;
    let is_dense_enough = if is_list {
        samples <= MAX_SAMPLES_PER_POINT * count
    } else {
        samples == count
            || (points.len() >= MIN_POINTS_WITH_GAPS && samples <= 4 * count && is_in_rows(points))
    };
    if !is_dense_enough {
        return Err(not_a_grid("too few to fill their grid"));
    }

    let width = check_size(x.lines, y.lines)?;
    let mut values = vec![f32::NAN; samples as usize];
    let mut is_given = vec![false; values.len()];
    for point in points {
        let row_from_north = y.lines as usize - 1 - y.line(point.y);
        let index = row_from_north * width + x.line(point.x);
        let is_repeat = is_list && values[index].to_bits() == point.height.to_bits();
        if std::mem::replace(&mut is_given[index], true) && !is_repeat {
            return Err(not_a_grid(&format!("two of them are at {}, {}", point.x, point.y)));
        }
        values[index] = point.height;
    }
    let placement = Placement { step: [x.step, y.step], middle: [x.middle(), y.middle()] };
    Ok(Heightmap::from_elevations(width, values, None).placed(placement, units))
}

/// Whether the points go through their grid one row or column after another, as programs write them.
fn is_in_rows(points: &[Point]) -> bool {
    let keys: [fn(&Point) -> f64; 4] =
        [|point| point.x, |point| -point.x, |point| point.y, |point| -point.y];
    keys.into_iter().any(|key| points.is_sorted_by_key(key))
}
