"""Turn LLVM text into machine code for this processor. As a program, it reads the one and writes the other."""

import functools
import sys
from typing import Any

import llvmlite.binding as llvm


@functools.cache
def processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_host_cpu_name(), features


def target() -> Any:
    cpu, features = processor()
    return llvm.Target.from_default_triple().create_target_machine(cpu=cpu, features=features, opt=2, jit=True)


def machine_code(text: str) -> bytes:
    machine = target()
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # The loops of a game are short and leave early, so vectors only cost time.
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(machine_code(sys.stdin.buffer.read().decode()))
