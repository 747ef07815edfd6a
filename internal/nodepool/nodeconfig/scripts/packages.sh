# A package that is withdrawn stays installed, since other software may have come to need it.
admit() { require_installer; }
live() { for package in $(absent $WANTED); do echo "wanted the package $package, found none or another version"; done; }
download() { fetch $WANTED; }
persist() { true; }
enact() { install_packages $WANTED; }
