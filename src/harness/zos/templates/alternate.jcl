  DEFINE ALTERNATEINDEX ( -
    NAME({{name}}.A{{number}}) -
    RELATE({{name}}) -
    KEYS({{size}} {{offset}}) {{uniqueness}} UPGRADE -
    RECORDSIZE(4086 32600) -
    CYLINDERS(1 1) SHAREOPTIONS(2 3))
  DEFINE PATH ( -
    NAME({{name}}.P{{number}}) -
    PATHENTRY({{name}}.A{{number}}))
  BLDINDEX -
    INDATASET({{name}}) -
    OUTDATASET({{name}}.A{{number}})
