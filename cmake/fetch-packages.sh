#!/bin/sh
# fetch-packages.sh FOLDER PACKAGE...
# Unpacks Debian packages, and what they lack on this system, into FOLDER. It uses the system's own
# signed sources, needs no root, and installs nothing.
set -eu
folder=$1
shift
mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial"

private_apt() {
  apt-get -q -y -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)" \
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" \
    -o "Dir::Cache::Archives=$folder/apt/archives" -o "Dir::State::extended_states=$folder/apt/states" "$@"
}
private_apt update
private_apt install --download-only --no-install-recommends "$@"
for archive in "$folder"/apt/archives/*.deb; do
  dpkg-deb --extract "$archive" "$folder"
done
rm -rf "$folder/apt"

# A development package links to its run-time library, which the system may have had already.
find "$folder/usr/lib" -name 'lib*.so' -xtype l | while read -r link; do
  within=${link#"$folder"}
  for library in "$within".*; do
    if [ -e "$library" ]; then ln -sf "$library" "$folder$library"; fi
  done
done
