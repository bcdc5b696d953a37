"""The sensor process, the only one that holds pixels: cameras in, events' label maps out."""
