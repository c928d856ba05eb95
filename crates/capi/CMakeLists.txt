# Builds Cuesta's C libraries with cargo, and installs them with their header, for find_package and pkg-config.
#
#   cmake -S crates/capi -B build && cmake --build build && cmake --install build --prefix PREFIX
cmake_minimum_required(VERSION 3.20)
project(Cuesta VERSION 1 DESCRIPTION "A voxel mesher, and far-horizon terrain for your Vulkan renderer" LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CUESTA_PREBUILT "" CACHE PATH "A folder in which cargo has built the libraries already")
if(CUESTA_PREBUILT)
    set(built "${CUESTA_PREBUILT}")
else()
    find_program(CARGO cargo REQUIRED)
    set(CUESTA_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
    set(built "${CUESTA_TARGET_DIR}/release")
    add_custom_target(libraries ALL
        COMMAND "${CARGO}" build --release --locked --lib --target-dir "${CUESTA_TARGET_DIR}"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        USES_TERMINAL VERBATIM)
endif()

# The names that are installed, and what the static library needs of the system.
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}cuesta${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(import_library "")
if(WIN32)
    # A DLL must keep the name that its import library has for it.
    set(shared_library "${CMAKE_INSTALL_BINDIR}/cuesta_capi.dll")
    set(import_name "${CMAKE_IMPORT_LIBRARY_PREFIX}cuesta.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set(import_library "${CMAKE_INSTALL_LIBDIR}/${import_name}")
    set(system_libraries ws2_32 userenv ntdll dbghelp bcrypt advapi32)
    install(PROGRAMS "${built}/cuesta_capi.dll" TYPE BIN)
    install(FILES "${built}/${CMAKE_IMPORT_LIBRARY_PREFIX}cuesta_capi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}"
        TYPE LIB RENAME "${import_name}")
else()
    set(shared_name "libcuesta${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(shared_library "${CMAKE_INSTALL_LIBDIR}/${shared_name}")
    set(system_libraries pthread m ${CMAKE_DL_LIBS})
    install(FILES "${built}/libcuesta_capi${CMAKE_SHARED_LIBRARY_SUFFIX}" TYPE LIB RENAME "${shared_name}")
endif()
install(FILES "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}cuesta_capi${CMAKE_STATIC_LIBRARY_SUFFIX}"
    TYPE LIB RENAME "${static_name}")
install(FILES include/cuesta.h TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)

# Both kinds of description find the prefix from their own place, so it can be moved.
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Cuesta")
configure_package_config_file(cmake/CuestaConfig.cmake.in CuestaConfig.cmake INSTALL_DESTINATION "${cmake_folder}")
write_basic_package_version_file(CuestaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/CuestaConfig.cmake" "${PROJECT_BINARY_DIR}/CuestaConfigVersion.cmake"
    DESTINATION "${cmake_folder}")

file(RELATIVE_PATH up_to_prefix "/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/prefix")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/cuesta.pc.in cuesta.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cuesta.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
