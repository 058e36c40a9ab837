/* Memory that QEMU's mps2-an386 and mps3-an547 have in common. */
MEMORY {
    CODE (rx) : ORIGIN = 0, LENGTH = 512K
    STACK (rw) : ORIGIN = 0x20000000, LENGTH = 64K
    DATA (rw) : ORIGIN = 0x21000000, LENGTH = 4M
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > CODE
    .ARM.exidx : { *(.ARM.exidx*) } > CODE
    .rodata : { *(.rodata*) } > DATA
    .data : { *(.data*) } > DATA
    .bss : { *(.bss*) *(COMMON) } > DATA
    end = .;
    stack_top = ORIGIN(STACK) + LENGTH(STACK);
}
