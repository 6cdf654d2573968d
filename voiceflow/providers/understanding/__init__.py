"""Reading English turns and conditions without a language model. Nothing here does I/O."""
