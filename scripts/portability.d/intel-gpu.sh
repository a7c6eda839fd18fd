# Intel's GPUs with and without fp64, only compiled for.
source scripts/targets.sh

# Installed, this would add a platform to every OpenCL program on the machine.
once unpack_packages bookworm amd64 intel-opencl-icd
mkdir -p "$folder/bin"
cat >"$folder/bin/ocloc" <<END
#!/bin/sh
libraries='$folder/root/usr/lib/x86_64-linux-gnu:$folder/root/lib/x86_64-linux-gnu'
exec '$folder/root/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2' --library-path "\$libraries" \\
    '$folder/root/usr/bin/ocloc' "\$@"
END
chmod +x "$folder/bin/ocloc"
PATH=$folder/bin:$PATH compile_for intel skl tgllp \
    --files "$folder"/root/usr/lib/x86_64-linux-gnu/lib{igc.so.1,igdfcl.so.1,ocloc.so}
