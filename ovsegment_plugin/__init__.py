"""OV Segment: typed class names become a classified aerial point cloud."""
