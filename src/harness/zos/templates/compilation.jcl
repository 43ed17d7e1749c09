//{{step}} EXEC IGYWCL,LNGPRFX=&COBPRFX,LIBPRFX=&LEPRFX,
//         PARM.COBOL=(DYNAM,RENT,{{ranges}},'OUTDD(SYSOUT)',
//         {{options}})
{{copybooks}}
//COBOL.SYSIN DD *
{{source}}
/*
//LKED.SYSLMOD DD DISP=SHR,
//         DSN={{prefix}}.LOAD({{name}})
