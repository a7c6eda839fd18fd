# A project that finds an installed Samefold. CI copies it, and examples/first.c, out of the tree.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)
find_package(samefold 0.1 REQUIRED)

add_executable(c_shared first.c)
target_link_libraries(c_shared samefold::samefold)

add_executable(cpp_static consumer.cpp)
target_link_libraries(cpp_static samefold::static)
