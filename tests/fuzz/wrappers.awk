# Writes each case of the audit's fixture into the folder `to`, as a file that stands alone.
/^== / { close(file); file = to "/" NR; opening = 1; next }
opening {
    opening = 0
    if ($0 !~ /^import/)
        print "import math, torch\nimport pypto_pro.language as pl\n@pl.jit\ndef op_kernel(x: pl.Ptr[pl.DT_FP16], y): pass" > file
    if ($0 ~ /^ /)
        print "def op_wrapper(x):\n    y = torch.empty(x.shape)" > file
}
file { print > file }
