from tests.helpers import run_python


def test_a_bar_leaves_the_start_method_of_multiprocessing_open():
    program = """
import multiprocessing, fastembed as fe
fe.LDA(n_topics=2, iterations=1, progress=True).fit(["tea cake", "nut bolt"])
print(multiprocessing.get_start_method(allow_none=True))
"""
    _, output, errors = run_python("-c", program)
    assert "tokens/s" in errors
    assert output == "None\n"
