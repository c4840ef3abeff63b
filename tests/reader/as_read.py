"""A table as it was read, in a form that a test can compare."""

from condbench.design.columns import lay_out


def trials(table, group=None):
    columns = lay_out(table, group or next(iter(table.groups)))
    return " ".join(columns.event_name(columns.event(at + 1)) for at in range(len(columns)))
