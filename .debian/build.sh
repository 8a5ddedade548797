#!/bin/sh
# build.sh STAGE VERSION OUTPUT: turns STAGE/csvtape, an installed tree, into two packages. csvload
# has its own, so that people who only sort need no database libraries.
set -eu
version=$2
output=$(cd "$3" && pwd)
cd "$1"
umask 022

mv csvtape/usr/share/zsh/site-functions csvtape/usr/share/zsh/vendor-completions # Debian's name
gzip -9n csvtape/usr/share/man/man?/*
for file in bin/csvload share/man/man1/csvload.1.gz share/bash-completion/completions/csvload \
    share/fish/vendor_completions.d/csvload.fish; do
    mkdir -p "csvtape-load/usr/${file%/*}"
    mv "csvtape/usr/$file" "csvtape-load/usr/$file"
done
strip --strip-debug csvtape/usr/lib/libcsvtape.a
mkdir debian
touch debian/control # dpkg-shlibdeps wants one

# package NAME DEPENDS SUGGESTS DESCRIPTION
package() {
    programs=$(find "$1/usr/bin" -type f ! -name '*.sh' ! -name 'csv?sort')
    # shellcheck disable=SC2086 # the names have no spaces
    strip $programs && libraries=$(dpkg-shlibdeps -O $programs 2>/dev/null)
    mkdir "$1/DEBIAN"
    cat >"$1/DEBIAN/control" <<EOF
Package: $1
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The csvtape maintainers
Installed-Size: $(du -sk "$1" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, $2
Suggests: $3
Section: text
Priority: optional
Description: $4
EOF
    dpkg-deb --root-owner-group --build "$1" "$output"
}

package csvtape tzdata 'csvtape-load, libcsv-dev, parallel | slurm-client, bash-completion' \
    'sort, split, resample, join and reconcile CSV files larger than memory'
package csvtape-load "csvtape (= $version)" sqlite3 \
    'load a CSV file into SQLite, PostgreSQL or MariaDB, exactly once'
