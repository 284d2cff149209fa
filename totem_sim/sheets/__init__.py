"""The tables that people keep: any spreadsheet, and the playtest logs that are read from one."""
