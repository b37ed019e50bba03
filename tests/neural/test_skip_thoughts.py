import numpy as np
import pytest
import torch

from fastembed.neural import SkipThoughts, WordEmbedding
from fastembed.neural.thought_network import NEXT, ThoughtNetwork
from tests.helpers import refused


def counting_documents(count, seed):
    """A sentence names a number, and the next sentence the number after it."""
    starts = np.random.default_rng(seed).integers(100, size=count)
    return [[f"we reach n{(start + step) % 100} now" for step in range(3)] for start in starts]


def test_the_next_sentence_is_learned():
    model = SkipThoughts(vector_size=24, hidden_size=32, epochs=12, learning_rate=0.01, threads=1)
    model.fit(iter(counting_documents(600, 0)))
    assert model.score(counting_documents(100, 1)) > 0.85
    forward, backward = model.score_pairs(
        ["we reach n4 now", "we reach n5 now"], ["we reach n5 now", "we reach n4 now"]
    )
    assert forward > max(0, backward)
    with refused(ValueError, "flat list"):
        model.transform(counting_documents(3, 0))
    assert np.isfinite(model.transform(["", "unheard of"])).all()
    assert np.isfinite(model.score_pairs(["", "unheard"], ["of", ""])).all()


def test_a_decoder_gives_a_distribution_that_the_sampled_loss_estimates():
    torch.manual_seed(0)
    network = ThoughtNetwork(WordEmbedding(["a", "b"], 4), [5, 3, 1], hidden_size=6)
    torch.nn.init.normal_(network.biases)
    sentences, lengths = torch.cartesian_prod(*[torch.arange(3)] * 2), torch.full([9], 2)
    arguments = NEXT, torch.randn(6).expand(9, 6), sentences, lengths
    with torch.no_grad():
        logs = network.log_probability(*arguments)
        sampled = torch.stack([network.sampled_loss(*arguments) for _ in range(50)]).mean(0)
    assert logs.exp().sum().item() == pytest.approx(1)
    # Each word stands against 512 draws, where the exact softmax has it once among the shares.
    estimate = (network.log_shares[sentences] + np.log(512) - sampled.view(9, 2)).sum(1)
    torch.testing.assert_close(estimate, logs, atol=0.05, rtol=0)


@pytest.mark.parametrize(
    ("documents", "mention"),
    [
        ("corpus.txt", "lists of sentences"),
        (["One. Two."], "document 0"),
        ([["only one"], ["", "and one"]], "two sentences"),
    ],
)
def test_bad_documents_are_refused(documents, mention):
    with refused(Exception, mention):
        SkipThoughts().fit(documents)
