"""The child that probes for a GPU or, given an order, supplies engines."""

import os
import sys

from unseen.errors import UnseenError, one_line
from unseen.inference.bundle import Bundle
from unseen.inference.engine_client import Order, Report
from unseen.inference.runner import GpuError
from unseen.inference.tensorrt_library import installed_tensorrt, this_platform
from unseen.records import to_json


def main(order_json: str | None = None) -> None:
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # so that nothing a library prints lands among the reports

    def send(report: Report) -> None:
        print(to_json(report).decode(), file=outgoing, flush=True)

    try:
        if order_json is None:
            platform = this_platform()
            installed_tensorrt().runtime()  # where a broken stack crashes
            send(Report(platform=platform))
            return
        from unseen.inference.engine_supply import EngineSupply

        order = Order.model_validate_json(order_json)
        bundle = Bundle(order.bundle)
        supply = EngineSupply(
            order.settings, bundle, order.build_only, lambda text: send(Report(progress=text))
        )
        send(Report(engines=supply.engines(order.models)))
    except (GpuError, UnseenError, OSError) as error:
        send(Report(error=str(error) if isinstance(error, GpuError) else one_line(error)))


if __name__ == "__main__":
    main(*sys.argv[1:])
