cobeq_embed(harness gnucobol/driver/*.[ch] zos/templates/*)
