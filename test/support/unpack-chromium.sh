#!/bin/sh
# Unpacks Debian's Chromium, and the libraries that this machine lacks, into the folder $1.
# It needs no root and changes nothing outside that folder.
set -eu
mkdir -p "$1/apt/lists/partial" "$1/apt/archives/partial"
cd "$1"

# Of the machine's hooks, some clean the machine's own cache.
printf '#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n' >apt/settings
apt() {
  apt-get -qq -c apt/settings -o Dir::State::lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" \
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
apt install -y --download-only --reinstall --no-install-recommends chromium chromium-common fonts-dejavu-core
for package in apt/archives/*.deb; do dpkg-deb -x "$package" .; done
rm -r apt

cat >fonts.conf <<END
<fontconfig><dir>$PWD/usr/share/fonts</dir><cachedir>$PWD/font-cache</cachedir></fontconfig>
END
libraries=$(find "$PWD" -type d \( -name '*-linux-gnu' -o -name pulseaudio \) -path '*/lib/*' | tr '\n' :)
cat >chromium <<END
#!/bin/sh
export LD_LIBRARY_PATH="$libraries$PWD/usr/lib/chromium" FONTCONFIG_FILE="$PWD/fonts.conf"
exec "$PWD/usr/lib/chromium/chromium" "\$@"
END
chmod +x chromium
./chromium --version
