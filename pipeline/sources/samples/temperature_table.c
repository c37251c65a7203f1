#include <stdio.h>

/* Conversión de °C a °F, una fila por cada paso */
float convertir(int grados)
{
   return grados * 9.0f / 5.0f + 32.0f;
}

int main()
{
   int inicio, fin, paso;
   scanf("%d %d %d", &inicio, &fin, &paso);
   if (paso <= 0) return 1; // el paso debe ser positivo
   for (int t = inicio; t <= fin; t += paso)
   {
      printf("%4d\t%6.1f\n", t, convertir(t));
   }
   return 0;
}
