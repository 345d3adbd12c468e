status: failed
duplicate_of: kept/aborted.csv/1
