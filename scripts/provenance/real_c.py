"""Real C as input: libraries of stb, compiled with line tables and imported into MLIR."""

from .process import output
from .workspace import MAJOR, installed_tools

PACKAGES = f"clang-{MAJOR} libstb-dev llvm-{MAJOR} mlir-{MAJOR}-tools"
LIBRARIES = (
    "rect_pack", "truetype", "image", "image_write", "sprintf", "ds", "dxt", "perlin", "vorbis",
)


def source_of(*libraries: str) -> str:
    return "#define STBI_NO_SIMD\n" + "".join(
        f"#define STB_{name.upper()}_IMPLEMENTATION\n#include <stb/stb_{name}.h>\n"
        for name in libraries
    )


def import_c(source: str) -> str:
    """Returns the LLVM dialect. Variables become values, or the passes would find little to do."""
    tools = installed_tools()
    ir = output(
        tools / "clang", "-xc", "-w", "-O0", "-Xclang", "-disable-O0-optnone",
        "-gline-tables-only", "-S", "-emit-llvm", "-", "-o", "-", stdin=source,
    )
    ir = output(tools / "opt", "-S", "-passes=sroa", stdin=ir)
    return output(tools / "mlir-translate", "-import-llvm", "-mlir-print-debuginfo", stdin=ir)
