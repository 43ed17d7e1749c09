//{{job}} JOB (ACCOUNT),'COBEQ',CLASS=A,MSGCLASS=X,
//         NOTIFY=&SYSUID,REGION=0M
//* {{purpose}}
//* ------------------------------------------------------------------
//* CHANGE THE JOB CARD ABOVE AND THESE SYMBOLS TO SUIT YOUR SITE.
//*   HLQ      WHERE THE KIT MAY CREATE DATA SETS, UP TO 24 CHARACTERS
//*   LEPRFX   THE PREFIX OF SCEERUN AND SCEELKED
{{meanings}}
//         EXPORT SYMLIST=(HLQ)
//         SET HLQ=CHANGE.ME
//         SET LEPRFX=CEE
{{symbols}}
//* ------------------------------------------------------------------
