status: failed
failure: out of memory
