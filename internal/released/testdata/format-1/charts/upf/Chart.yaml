apiVersion: v2
name: upf
description: A stand-in for a network function, which answers GET /version.
version: 1.0.0
appVersion: "1"
