"""A `RecordReader` for each point cloud format."""
