"""A file with two real errors, for a first try of `codeintel check`."""

from dataclasses import dataclass


@dataclass
class Order:
    quantity: int
    price: float


def total(orders: list[Order]) -> float:
    return sum(order.quantity * order.cost for order in orders)


print(total([Order(quantity="2", price=9.5)]))
