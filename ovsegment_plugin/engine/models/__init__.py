"""Getting models onto the disk and the device, and keeping what they work out."""
