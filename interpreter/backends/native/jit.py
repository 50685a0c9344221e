"""Compile LLVM text for this machine, keeping the machine code in the user's cache."""

import functools
import threading
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from dsl import cache

_lock = threading.Lock()


@functools.cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_host_cpu_name(), features


def _target() -> Any:
    cpu, features = _processor()
    return llvm.Target.from_default_triple().create_target_machine(cpu=cpu, features=features, opt=2, jit=True)


def _compile(text: str) -> bytes:
    target = _target()
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # The loops of a game are short and leave early, so vectors only cost time.
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(target.emit_object(module))


class LoadedCode:
    """Machine code in memory. Its functions last as long as it does."""

    def __init__(self, text: str) -> None:
        with _lock:
            code = cache.kept("native", f"{llvmlite.__version__}{_processor()}{text}", lambda: _compile(text))
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))
