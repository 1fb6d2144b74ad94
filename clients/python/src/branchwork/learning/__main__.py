"""The commands `train` and `accuracy`."""

import argparse
import functools
import signal
import sys
from dataclasses import fields

import torch

from branchwork import Error
from branchwork.learning import Samples, Settings, load_policy, measure, train


def _device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise argparse.ArgumentTypeError(f"torch has no device {name!r} here") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m branchwork.learning", description="Learn to branch from a dump.")
    commands = parser.add_subparsers(dest="command", required=True)

    training = commands.add_parser("train", help="train a policy, or resume training")
    training.add_argument("--out", required=True, metavar="DIR", help="where the policy, checkpoint and curves go")
    for setting in fields(Settings):
        flag, meaning = "--" + setting.name.replace("_", "-"), setting.metadata["help"] + " (default %(default)s)"
        training.add_argument(flag, type=setting.type, default=setting.default, metavar="N", help=meaning)
    training.add_argument("--memory", type=float, default=8, metavar="GB", help="for decoded samples (default 8)")

    accuracy = commands.add_parser("accuracy", help="measure a policy on all the samples of dumps")
    accuracy.add_argument("policy", help="a policy file")

    for command in training, accuracy:
        command.add_argument("dumps", nargs="+", metavar="dump", help="a directory that `branchwork collect` wrote")
        command.add_argument("--device", type=_device, default="cpu", help="a torch device such as cuda (default cpu)")
    return parser


def main() -> None:
    args = _parser().parse_args()
    try:
        samples = Samples(*args.dumps)
        if args.command == "accuracy":
            print(measure(load_policy(args.policy).to(args.device), samples))
        else:
            settings = Settings(**{setting.name: getattr(args, setting.name) for setting in fields(Settings)})
            report = functools.partial(print, flush=True)
            train(samples, args.out, settings, device=args.device, memory=args.memory * 1e9, report=report)
    except (Error, OSError, ValueError) as error:
        sys.exit(f"branchwork.learning: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
