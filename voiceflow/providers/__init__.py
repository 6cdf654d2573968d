"""Language models, recognisers, voices and telephony, one file each behind small protocols."""
