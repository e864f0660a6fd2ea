"""Exports: pictures, tables, scripts, the lab report, homework, slides and animations."""
