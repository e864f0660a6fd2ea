"""What users take with them: pictures, tables, scripts and the lab report."""
