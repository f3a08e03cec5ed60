# Builds the images that PQ_IMAGES lists. pqpico/build writes that file and runs this project.
cmake_minimum_required(VERSION 3.25)

set(PICO_BOARD pico)
set(PICO_NO_PICOTOOL 1) # pqpico runs picotool itself
set(PICO_STDIO_UART 0)
include(${PICO_SDK_PATH}/pico_sdk_init.cmake)
project(pqpico C CXX ASM)
set(CMAKE_C_STANDARD 11)

# No path or date of the machine may reach an image. Of two matching maps, the later wins.
foreach(map IN LISTS PQ_PREFIX_MAPS)
    add_compile_options("-ffile-prefix-map=${map}")
endforeach()
add_compile_definitions(PICO_NO_BI_PROGRAM_BUILD_DATE=1)
pico_sdk_init()

set(PQ_WARNINGS -Wall -Wextra -Wshadow -Werror)

# The harness and the SDK are compiled once, and are the same in every image.
file(GLOB harness_c ${CMAKE_CURRENT_SOURCE_DIR}/harness/*.c)
add_library(harness OBJECT ${harness_c} harness/call.S)
set_source_files_properties(${harness_c} PROPERTIES COMPILE_OPTIONS "${PQ_WARNINGS}")
target_include_directories(harness PRIVATE harness/include)
target_compile_options(harness PRIVATE -O2)
target_compile_definitions(harness PRIVATE
    PQ_CLOCK_KHZ=${PQ_CLOCK_KHZ}
    PICO_CXX_DISABLE_ALLOCATION_OVERRIDES=1 # so that no C++ library is needed
    PICO_PROGRAM_NAME="pqpico"
)
target_link_libraries(harness PRIVATE
    pico_stdlib pico_stdio_usb pico_unique_id hardware_exception hardware_flash hardware_vreg hardware_watchdog
)

if(PQ_CODE STREQUAL "sram")
    pico_set_binary_type(harness copy_to_ram)
    set(PQ_CODE_REGION RAM)
else()
    set(PQ_CODE_REGION FLASH)
endif()

# One image, as NAME/image.elf. image.ld finds the scheme's sections by the name of its archive.
function(pq_add_image name)
    cmake_parse_arguments(PARSE_ARGV 1 PQ "" "LTO;STACK_BYTES;HEAP_BYTES;REQUEST_BYTES;RESULT_BYTES"
                          "SOURCES;STRICT_SOURCES;INCLUDES;OPTIONS;LINK_OPTIONS")
    set(folder ${CMAKE_BINARY_DIR}/${name})

    add_library(${name}_objects OBJECT ${PQ_SOURCES} ${PQ_STRICT_SOURCES})
    set_source_files_properties(${PQ_STRICT_SOURCES} PROPERTIES COMPILE_OPTIONS "${PQ_WARNINGS}")
    target_include_directories(${name}_objects PRIVATE harness/include ${PQ_INCLUDES})
    target_compile_options(${name}_objects PRIVATE -ffunction-sections -fdata-sections ${PQ_OPTIONS})

    set(objects $<TARGET_OBJECTS:${name}_objects>)
    if(PQ_LTO)
        # Optimise across the scheme's files here, so that the result is still in its own archive.
        separate_arguments(target_flags NATIVE_COMMAND ${CMAKE_C_FLAGS})
        add_custom_command(OUTPUT ${folder}/scheme.o DEPENDS ${name}_objects ${objects} COMMAND_EXPAND_LISTS VERBATIM
            COMMAND ${CMAKE_C_COMPILER} ${target_flags} -g -ffunction-sections -fdata-sections ${PQ_LINK_OPTIONS}
                    -r -nostdlib -flinker-output=nolto-rel -flto-partition=one
                    -Wl,--gc-sections,--undefined=pq_operations -o ${folder}/scheme.o ${objects})
        set(objects ${folder}/scheme.o)
    endif()
    add_library(${name}_scheme STATIC ${objects})
    set_target_properties(${name}_scheme PROPERTIES OUTPUT_NAME scheme ARCHIVE_OUTPUT_DIRECTORY ${folder} LINKER_LANGUAGE C)

    configure_file(harness/image.ld ${folder}/image.ld @ONLY)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE harness ${name}_scheme)
    target_link_options(${name} PRIVATE -nostartfiles -Wl,--wrap=panic)
    pico_set_linker_script(${name} ${folder}/image.ld)
    set_target_properties(${name} PROPERTIES OUTPUT_NAME image SUFFIX .elf RUNTIME_OUTPUT_DIRECTORY ${folder} LINKER_LANGUAGE C)
endfunction()

include(${PQ_IMAGES})
