#!/usr/bin/env bash
# Runs a program on an emulated Ice Lake: boots Linux in Bochs, with the program in its initial file system.
#
#   scripts/boot-in-bochs.sh PROGRAM [ARGUMENTS...]
#
# For Debian. Needs bochs, bochs-term, bochsbios, vgabios, isolinux, syslinux-common, xorriso, cpio and
# busybox-static, and downloads Debian's kernel into target/ once.
set -euo pipefail

cache=$(realpath "$(dirname "$0")/..")/target/bochs
if [[ ! -e $cache/vmlinuz ]]; then
    mkdir -p "$cache"
    package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
    (cd "$cache" && apt-get download -qq "$package" && dpkg --fsys-tarfile ./*.deb | tar -xO --wildcards './boot/vmlinuz*' >kernel)
    mv "$cache/kernel" "$cache/vmlinuz"
fi

kernels=${NQUEENS_EXPECTED_KERNELS:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/root/{bin,proc,dev,tmp} "$work/disc"
strip -o "$work/root/program" "$1"
ldd "$1" | grep -o '/[^ ]*' | xargs cp --parents --dereference --target-directory "$work/root"
shift
cp "$(command -v busybox)" "$work/root/bin/"
cat >"$work/root/init" <<INIT
#!/bin/busybox sh
/bin/busybox mount -t proc proc /proc
/bin/busybox mount -t devtmpfs dev /dev
NQUEENS_EXPECTED_KERNELS=${kernels@Q} /program ${@@Q}
echo "exit status \$?"
/bin/busybox dmesg | /bin/busybox grep traps:
/bin/busybox sleep 1
/bin/busybox poweroff -f
INIT
chmod +x "$work/root/init"

cd "$work"
(cd root && find . | cpio --quiet -o -H newc) >disc/initrd
cp "$cache/vmlinuz" /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc/
# Bochs 2.7 reports wrong XSAVE sizes for protection keys and the compact formats, and Linux would turn AVX off.
echo 'default /vmlinuz initrd=/initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=pku,xsaves,xsavec,fsrm cryptomgr.notests' >disc/isolinux.cfg
xorriso -as mkisofs -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc 2>/dev/null
cat >bochsrc <<'CONFIG'
cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
megs: 1024
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console.txt
display_library: term
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
log: bochs.log
CONFIG
# Debian builds Bochs with its debugger, which waits for "continue"; the display needs a terminal.
echo continue >commands
TERM=vt100 timeout 3600 script -qec 'bochs -q -f bochsrc -rc commands' /dev/null </dev/null >screen.txt 2>&1 || true
tr -d '\r' <console.txt
grep -q '^exit status 0' console.txt
