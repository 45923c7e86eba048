"""A feature driven through the workflow as an agent would: scaffold, replace the slots, save."""

import re

import yaml

from sdd.core.schemas import validate
from sdd.core.templates import words_of

# For each stage and section: the text in English and in Portuguese.
TEXT = {
    "idea": {
        "problem": ("Support staff return money for orders by hand.", "O suporte estorna pedidos à mão."),
        "goals": ("- A refund of an order takes one minute.", "- O estorno de um pedido leva um minuto."),
        "users": ("- **Support agent:** refunds paid orders.", "- **Atendente:** estorna pedidos pagos."),
    },
    "prd": {
        "goals": (
            "- Staff refund a paid order in one step.",
            "- A equipe estorna um pedido pago em um passo.",
        ),
        "non_goals": ("- Printing return labels for parcels.", "- Imprimir etiquetas de devolução."),
        "users": ("- **Support agent:** refunds paid orders.", "- **Atendente:** estorna pedidos pagos."),
        "requirements": (
            "- **RF-01:** The system refunds a paid order.\n- **RF-02:** The system lists past refunds.",
            "- **RF-01:** O sistema estorna um pedido pago.\n- **RF-02:** O sistema lista os estornos.",
        ),
        "criteria": (
            "- **AC-01:** Given a paid order, when staff refund it, then the buyer is credited (RF-01).",
            "- **AC-01:** Dado um pedido pago, quando há estorno, então o comprador é creditado (RF-01).",
        ),
        "metrics": (
            "- Median refund time falls to 1 minute.",
            "- O tempo mediano de estorno cai para 1 minuto.",
        ),
        "risks": (
            "- **R-01:** Staff refund an order twice. Mitigation: show earlier refunds.",
            "- **R-01:** A equipe estorna um pedido duas vezes. Mitigação: mostrar os estornos anteriores.",
        ),
    },
    "discuss": {
        "domain": ("Refunds of paid orders.", "Estornos de pedidos pagos."),
        "decisions": (
            "- **D-01:** Refund only to the original payment method.",
            "- **D-01:** Estornar apenas para o meio de pagamento original.",
        ),
        "references": ("No external specs", "Sem specs externas"),
    },
    "techspec": {
        "decisions": (
            "- Every refund call carries an idempotency key, because the gateway retries.",
            "- Toda chamada de estorno leva uma chave de idempotência, porque o gateway repete.",
        ),
        "rejected": (
            "- Polling the gateway, as it is rate limited.",
            "- Consultar o gateway em laço, pois há cota.",
        ),
        "constraints": (
            "- A refund answers within two seconds.",
            "- O estorno responde em até dois segundos.",
        ),
        "contracts": ("- `POST /refunds` takes an order ID.", "- `POST /refunds` recebe o ID do pedido."),
        "code_areas": ("- `src/refunds.py`: the new handler.", "- `src/refunds.py`: o novo handler."),
        "patterns": ("- Handlers return result objects.", "- Handlers devolvem objetos de resultado."),
        "risks": (
            "- **R-02:** Webhooks arrive out of order. Mitigation: sort by event time.",
            "- **R-02:** Webhooks chegam fora de ordem. Mitigação: ordenar pela hora do evento.",
        ),
        "validation": ("- `make test`", "- `make test`"),
    },
    "tasks": {
        "tasks": (
            "- [ ] **T-01:** Build the refund handler\n  - Covers: RF-01, AC-01, D-01\n  - Depends on: none\n"
            "  - Files: `src/refunds.py`\n  - Done when: the buyer is credited\n"
            "  - Prompt: Write the test first.\n  - Validation: `make test`\n"
            "- [ ] **T-02:** List past refunds\n  - Covers: RF-02\n  - Depends on: T-01",
            "- [ ] **T-01:** Construir o estorno\n  - Cobre: RF-01, AC-01, D-01\n  - Depende de: nenhuma\n"
            "  - Arquivos: `src/refunds.py`\n  - Pronto quando: o comprador é creditado\n"
            "  - Prompt: Teste primeiro.\n  - Validação: `make test`\n"
            "- [ ] **T-02:** Listar os estornos\n  - Cobre: RF-02\n  - Depende de: T-01",
        ),
    },
    "execution": {
        "completed": (
            "- **T-01:** Built the handler in one module.",
            "- **T-01:** Handler feito em um módulo.",
        ),
        "evidence": ("- `make test`: 12 tests passed.", "- `make test`: 12 testes passaram."),
    },
    "review": {
        "verdict": ("Ready to ship as it is.", "Pronto para entregar como está."),
        "evidence": (
            "- **AC-01:** Met: `make test` credits the buyer.",
            "- **AC-01:** Atendido: `make test` credita o comprador.",
        ),
        "findings": (
            "- **F-01:** A timeout is swallowed in `src/refunds.py`. Fix: log it.",
            "- **F-01:** Um timeout é engolido em `src/refunds.py`. Correção: registrá-lo.",
        ),
    },
    "memory": {
        "decisions": (
            "- Refund amounts are stored as whole cents.",
            "- Valores de estorno são guardados em centavos inteiros.",
        ),
        "patterns": ("- Gateway calls live in one adapter.", "- Chamadas ao gateway ficam em um adaptador."),
        "pending": ("- Partial refunds of an order remain.", "- Faltam os estornos parciais de pedido."),
    },
}
QUICK = {
    "goal": ("The receipt shows the order number.", "O recibo mostra o número do pedido."),
    "criteria": ("- **AC-01:** The number is on the receipt.", "- **AC-01:** O número está no recibo."),
    "tasks": (
        "- [ ] **T-01:** Add the number\n  - Covers: AC-01",
        "- [ ] **T-01:** Incluir o número\n  - Cobre: AC-01",
    ),
}


class Flow:
    def __init__(self, project, name="Refunds", language="en", quick=False):
        self.project, self.name, self.language = project, name, language
        self.folder = self.sdd("new", name, *["--quick"] * quick)["feature"]["path"]
        self.texts = {"tasks": QUICK} if quick else TEXT
        self.map_path = f"{self.folder}/traceability-map.yaml"

    def sdd(self, *args, code=0):
        """Run a command, and hold its output to its schema."""
        printed = self.project.json(*args, code=code)
        if "error" not in printed:
            words = args[:2] if args[0] in ("artifact", "template", "adr") else args[:1]
            validate(printed, "-".join(words).replace("reject", "approve"), "output")
        return printed

    def on(self, verb, stage, *args, code=0):
        return self.sdd(*verb.split(), "--name", self.folder, "--stage", stage, *args, code=code)

    def write(self, stage):
        path = self.on("artifact new", stage)["artifact"]
        text = self.project.read(path)
        headings = words_of("artifacts", self.language)["discuss" if stage == "discuss" else "headings"]
        for key, both in self.texts[stage].items():
            slot = rf"(## {headings[key]}\n\n)<!--.*?-->"
            text, count = re.subn(slot, rf"\g<1>{both[self.language != 'en']}", text, count=1, flags=re.S)
            assert count, (stage, key)
        self.project.write(path, text)
        return path

    def finish(self, *stages):
        for stage in stages:
            self.write(stage)
            if self.on("artifact save", stage)["next"]["needs_human"]:
                self.on("approve", stage, "--yes")
        return self

    def edit(self, file, old, new):
        text = self.project.read(f"{self.folder}/{file}")
        assert old in text
        self.project.write(f"{self.folder}/{file}", text.replace(old, new).encode())

    def next(self):
        return self.sdd("next", "--name", self.folder)

    @property
    def map(self):
        return yaml.safe_load(self.project.read(self.map_path))


def rules(printed, severity=None):
    return {finding["rule"] for finding in printed["findings"] if severity in (None, finding["severity"])}


def check(project, *args):
    return project.run("check", *args, "--json").json
