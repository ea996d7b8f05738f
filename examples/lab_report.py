"""A schema for a document that is no receipt.

hybrid-kie extract examples/lab_report.txt --schema examples/lab_report.py:LabReport
"""

import datetime
from decimal import Decimal
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator


class Measurement(BaseModel):
    substance: str
    result: Decimal
    unit: str
    limit: Decimal


class LabReport(BaseModel):
    laboratory: str = Field(description="who did the analysis")
    number: str = Field(description="the report's number", pattern=r"^[A-Z]-\d+$")
    client: str
    sampled: datetime.date
    measurements: list[Measurement]
    verdict: Literal["passed", "failed"] = Field(description="passed if every result is within its limit")

    @model_validator(mode="after")
    def verdict_follows_from_the_results(self) -> Self:
        within = all(row.result <= row.limit for row in self.measurements)
        if within != (self.verdict == "passed"):
            raise ValueError(f"the results do not bear out the verdict {self.verdict!r}")
        return self
