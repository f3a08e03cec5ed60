# Ordinary Pico SDK programs, with the SDK's own start-up and linker scripts.
cmake_minimum_required(VERSION 3.25)
set(PICO_NO_PICOTOOL 1)
include(${PICO_SDK_PATH}/pico_sdk_init.cmake)
project(programs C CXX ASM)
pico_sdk_init()

function(program name source)
    add_executable(${name} ${source})
    target_compile_definitions(${name} PRIVATE PICO_CXX_DISABLE_ALLOCATION_OVERRIDES=1)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Werror")
    target_link_libraries(${name} pico_stdlib ${ARGN})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

program(tour tour.c hardware_interp hardware_watchdog pico_rand)

program(settings settings.c hardware_flash hardware_vreg pico_unique_id)

program(in_sram hello.c)
pico_set_binary_type(in_sram no_flash)

program(over_usb hello.c)
pico_enable_stdio_usb(over_usb 1)
pico_enable_stdio_uart(over_usb 0)

program(two_cores two_cores.c pico_multicore hardware_dma)
