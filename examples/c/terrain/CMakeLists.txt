cmake_minimum_required(VERSION 3.24)
project(terrain LANGUAGES CXX)
find_package(Cuesta 1 REQUIRED)
find_package(Vulkan 1.3 REQUIRED COMPONENTS glslangValidator)

add_executable(terrain main.cpp gpu.cpp gem.cpp)
set_target_properties(terrain PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(terrain PRIVATE Cuesta::cuesta Vulkan::Vulkan)

# The program's own shaders become arrays in headers. Cuesta's are within its library.
target_include_directories(terrain PRIVATE "${PROJECT_BINARY_DIR}")
foreach(stage vert frag)
    add_custom_command(OUTPUT gem_${stage}.h DEPENDS gem.${stage} VERBATIM
        COMMAND Vulkan::glslangValidator --quiet -V --vn gem_${stage} -o gem_${stage}.h
            "${PROJECT_SOURCE_DIR}/gem.${stage}")
    target_sources(terrain PRIVATE gem_${stage}.h)
endforeach()
