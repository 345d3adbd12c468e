# The log lines in the file are vLLM's. Hardware, model and year are not known.
title: Multi-token prediction in vLLM
engine: vLLM
