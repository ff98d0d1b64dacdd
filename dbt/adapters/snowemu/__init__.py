"""The dbt plugin. dbt imports this package when a profile says `type: snowemu`."""

from dbt.adapters.base import AdapterPlugin

from dbt.adapters.snowemu.credentials import SnowemuCredentials
from dbt.adapters.snowemu.impl import SnowemuAdapter
from dbt.include.snowemu import PACKAGE_PATH
from snowemu import collector
from snowemu.project import command, macro_parsing, run_clock, target_type

target_type.install()
run_clock.install()
if command.is_whole_process():
    collector.collect_rarely_from_now_on()
    macro_parsing.install()

Plugin = AdapterPlugin(
    adapter=SnowemuAdapter,  # type: ignore[arg-type]
    credentials=SnowemuCredentials,
    include_path=PACKAGE_PATH,
)
