name: fortran
title: Fortran
extensions: {.f90: fortran, .f95: fortran, .f03: fortran}
comments: {line: ["! "]}
root_markers: [fpm.toml]
build_output:
  - {files: [fpm.toml], folders: [build]}
servers:
  - name: fortran
    title: fortls
    command: [fortls, --disable_autoupdate]
    find: {install: "run `pip install fortls`"}
