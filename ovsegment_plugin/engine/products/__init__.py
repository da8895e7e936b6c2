"""What is made from a classified cloud."""
