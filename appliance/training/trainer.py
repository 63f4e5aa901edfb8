"""The training loop. A run that was stopped goes on from its last checkpoint and gives the same adapter."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from appliance.model.adapter import Adapter
from appliance.training.network import Network

THREADS = 2  # each with shards of its own, which suffers less from other load than one threaded product
_WARM_UP_STEPS = 15
_DECAY_SHARE = 0.6
_CHECKPOINT_STEPS = 20

Shard = TypeVar("Shard")  # what one pass of the network learns from


def prepare_torch(seed: int) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def fit(
    network: Network,
    rounds: Sequence[tuple[Sequence[Sequence[Shard]], float]],
    loss: Callable[[Shard], Tensor],
    work: Path,
    notes: dict[str, str],
) -> Adapter:
    """Each round is its batches and its peak learning rate, and starts from the round before."""
    parameters = [parameter for parameter in network.parameters() if parameter.numel()]
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0, fused=True)
    plan = [
        (batch, peak * _share_of_peak(step, len(batches)))
        for batches, peak in rounds
        for step, batch in enumerate(batches)
    ]
    saved, done = work / "checkpoint.pt", 0
    if saved.exists():
        done, weights, moments = torch.load(saved)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    def learn(shard: Shard) -> tuple[float, tuple[Tensor, ...]]:
        value = loss(shard)
        return float(value.detach()), torch.autograd.grad(value, parameters)

    losses, started = [], time.monotonic()
    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
        for step, (batch, rate) in enumerate(plan[done:], done + 1):
            optimizer.param_groups[0]["lr"] = rate
            results = list(pool.map(learn, batch))
            for parameter, *parts in zip(parameters, *(gradients for _, gradients in results), strict=True):
                parameter.grad = torch.stack(parts).sum(0)
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            losses.append(sum(value for value, _ in results))
            if step % _CHECKPOINT_STEPS == 0 or step == len(plan):
                torch.save((step, network.state_dict(), optimizer.state_dict()), work / "checkpoint.partial")
                (work / "checkpoint.partial").replace(saved)
                network.adapter(notes).save(work / "latest.safetensors")
                seconds = (time.monotonic() - started) / len(losses)
                print(
                    f"step {step}/{len(plan)}  loss {sum(losses) / len(losses):.3f}  {seconds:.1f} s a step", flush=True
                )
                losses, started = [], time.monotonic()
    return network.adapter(notes)


def _share_of_peak(step: int, steps: int) -> float:
    return min((step + 1) / _WARM_UP_STEPS, 1, (steps - step) / (steps * _DECAY_SHARE))
