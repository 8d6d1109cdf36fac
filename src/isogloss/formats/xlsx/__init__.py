"""XLSX at the level of its XML, so that a workbook can be changed and lose nothing else."""
