package ovnlab

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"
)

// PublishScript makes an empty package the only one of the apt repository /srv/repository, as the file package.deb. It ends in that directory.
func PublishScript(name, version string) string {
	return fmt.Sprintf(`mkdir -p /srv/repository /srv/tree/DEBIAN && cd /srv/repository &&
printf '%%s\n' %s 'Architecture: all' 'Maintainer: lab' 'Description: lab' | tee Packages >../tree/DEBIAN/control &&
dpkg-deb --build ../tree package.deb >/dev/null &&
printf '%%s\n' 'Filename: ./package.deb' "Size: $(wc -c <package.deb)" "SHA256: $(sha256sum <package.deb | cut -c -64)" >>Packages`,
		shellescape.QuoteCommand([]string{"Package: " + name, "Version: " + version}))
}
