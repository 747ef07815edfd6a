apps: 50
image: { tag: "1" }
