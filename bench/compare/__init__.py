"""Runs this server and its peers on the rig in turn, and compares them."""
