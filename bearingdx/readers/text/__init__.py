"""Tables of text: delimited exports, LabVIEW files and manifests."""
