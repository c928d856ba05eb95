cmake_minimum_required(VERSION 3.20)
project(mesh_array LANGUAGES C)
find_package(Cuesta 1 REQUIRED)

add_executable(mesh_array main.c)
set_target_properties(mesh_array PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(mesh_array PRIVATE Cuesta::cuesta_static)
